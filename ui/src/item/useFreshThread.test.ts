import { mockIPC } from "@tauri-apps/api/mocks";
import { renderHook } from "@testing-library/react";
import { expect, onTestFinished, test, vi } from "vitest";
import { toast } from "../parts/toast";
import { problem } from "../testing/examples";
import { FRESH_EVERY_MS, useFreshThread } from "./useFreshThread";

test("a thread is read again only while it is open and visible, and a failure is silent", async () => {
  vi.useFakeTimers();
  const visibility = vi.spyOn(document, "visibilityState", "get").mockReturnValue("visible");
  onTestFinished(() => {
    vi.useRealTimers();
    visibility.mockRestore();
  });
  const asked = vi.fn(() => Promise.reject(problem("offline")));
  vi.stubGlobal("isTauri", true);
  mockIPC(asked);
  async function readsInTwoRounds() {
    asked.mockClear();
    await vi.advanceTimersByTimeAsync(2 * FRESH_EVERY_MS);
    return asked.mock.calls.length;
  }

  const { rerender, unmount } = renderHook((enabled) => useFreshThread("a", enabled), {
    initialProps: false,
  });
  expect(await readsInTwoRounds()).toBe(0);
  rerender(true);
  expect(await readsInTwoRounds()).toBe(2);
  expect(asked).toHaveBeenCalledWith("call", { name: "keep_fresh", request: { key: "a" } });
  expect(toast.get()).toBeUndefined();
  visibility.mockReturnValue("hidden");
  expect(await readsInTwoRounds()).toBe(0);
  visibility.mockReturnValue("visible");
  unmount();
  expect(await readsInTwoRounds()).toBe(0);
});
