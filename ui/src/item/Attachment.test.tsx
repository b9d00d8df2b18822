import { fireEvent, screen, within } from "@testing-library/react";
import { mockIsIntersecting, setupIntersectionMocking } from "react-intersection-observer/test-utils";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Detail } from "../api/generated";
import { detail, post, problem } from "../testing/examples";
import { button, type Core, openWindow } from "../testing/window";

beforeEach(() => setupIntersectionMocking(vi.fn));
afterEach(() => vi.restoreAllMocks());

const files = [
  { id: "F1", name: "shot.png", mimetype: "image/png" },
  { id: "F2", name: "note.m4a", mimetype: "audio/mp4" },
  { id: "F3", name: "page.html", mimetype: "text/html" },
];

function open(core: Core = {}, change: Partial<Detail> = {}) {
  return openWindow(
    {
      show: ({ key }) =>
        detail(key, { message: { ...post("100.000000", "Look\nshot.png\npage.html"), files }, ...change }),
      attachment: () => ({ mimetype: "image/png", base64: "AP+A" }),
      ...core,
    },
    { type: "item", key: "a" },
  );
}

const figure = (name: string) => screen.findByRole("figure", { name });

test("an image is fetched once it is in view, and let go when the detail closes", async () => {
  const [made, revoked] = [vi.spyOn(URL, "createObjectURL"), vi.spyOn(URL, "revokeObjectURL")];
  const { user, requests, change } = open();
  const shot = await figure("shot.png");
  expect(requests("attachment")).toEqual([]);
  mockIsIntersecting(shot, true);
  const { src } = await screen.findByRole<HTMLImageElement>("img", { name: "shot.png" });
  const blob = made.mock.calls[0]?.[0] as Blob;
  expect([...new Uint8Array(await blob.arrayBuffer())]).toEqual([0, 255, 128]);

  await change({});
  expect(revoked).not.toHaveBeenCalled();
  await user.click(await button("Close"));
  expect(revoked.mock.calls).toEqual([[src]]);
  expect(requests("attachment")).toEqual([{ key: "a", file: "F1" }]);
});

test("a recording waits for a click, and a failure offers Slack", async () => {
  const { user, requests } = open({ attachment: () => Promise.reject(problem("offline")) });
  const note = await figure("note.m4a");
  expect(requests("attachment")).toEqual([]);
  await user.click(await button("Play the recording"));
  expect((await within(note).findByRole("alert")).textContent).toContain("Cause of offline.");
  within(note).getByRole("link", { name: "Open in Slack" });
  expect(requests("attachment")).toEqual([{ key: "a", file: "F2" }]);
});

test("an image that cannot be decoded says so", async () => {
  open();
  mockIsIntersecting(await figure("shot.png"), true);
  fireEvent.error(await screen.findByRole("img", { name: "shot.png" }));
  screen.getByText(/cannot show the file/);
});

test("a source without files names them, and says why", async () => {
  open({}, { cannot_show_files: "It has no such tool.", send_note: "Replies carry the bot’s name." });
  await screen.findByText(/Files cannot be shown here. It has no such tool./);
  screen.getByText("Look");
  screen.getByText("shot.png");
  screen.getByText("Replies carry the bot’s name.");
  expect(screen.queryByRole("figure")).toBeNull();
});
