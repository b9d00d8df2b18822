// The owner's side of the chat with the Lead. It outlives the Board, which shows it.

import { queryOptions } from "@tanstack/react-query";
import { call } from "../api/client";
import type { ChatRequest, Exchange, ItemKey, RadarError } from "../api/generated";
import { cache, refetchAll } from "../api/queries";
import { createStore } from "../parts/store";
import { isUnderWay } from "../shell/crew";
import { move } from "../shell/place";

export const chatQuery = queryOptions({ queryKey: ["chat"], queryFn: () => call("chat") });

type Talk = {
  open: boolean;
  /** What stands in the bar. */
  typed: string;
  saying: boolean;
  /** The latest question, if the core did not take it. */
  refused?: { request: ChatRequest; problem: RadarError };
};

export const talk = createStore<Talk>({ open: false, typed: "", saying: false });
export const changeTalk = (change: Partial<Talk>) => talk.set({ ...talk.get(), ...change });

export async function say(request: ChatRequest) {
  if (talk.get().saying) return;
  changeTalk({ open: true, saying: true, refused: undefined });
  await call("say", request).then(
    () => {
      // The bar keeps a question until it is taken, and whatever was typed since.
      const typed = talk.get().typed.trimStart();
      if (typed.startsWith(request.question))
        changeTalk({ typed: typed.slice(request.question.length).trimStart() });
      return refetchAll();
    },
    (problem: RadarError) => changeTalk({ refused: { request, problem } }),
  );
  changeTalk({ saying: false });
}

export function requestOf({ question, run }: Exchange): ChatRequest {
  const words = question.map((part) => (part.type === "text" ? part.text : part.key));
  return { question: words.join(""), key: run.keys[0] ?? null };
}

export function askWhy(key: ItemKey) {
  const exchanges = cache.getQueryData(chatQuery.queryKey) ?? [];
  changeTalk({ open: true });
  move({ tab: "board", focus: "answer" });
  if (!exchanges.some(({ run }) => isUnderWay(run) && run.keys.includes(key))) say({ question: "", key });
}
