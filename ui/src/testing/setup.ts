import { cleanup, configure } from "@testing-library/react";
import { afterEach } from "vitest";
import { cache } from "../api/queries";
import { forgetActs } from "../item/acts";
import { drafts, flushDrafts } from "../item/drafts";
import { place } from "../shell/place";
import { toast } from "../shell/toast";

// Generous, so that a busy machine fails no test.
configure({ asyncUtilTimeout: 10_000 });

afterEach(async () => {
  cleanup();
  await flushDrafts();
  forgetActs();
  for (const store of [drafts, place, toast]) store.reset();
  cache.clear();
});
