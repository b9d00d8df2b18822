import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Activity } from "../api/generated";
import { overview, problem } from "../testing/examples";
import { grant, shared } from "../testing/grants";
import { button, openWindow } from "../testing/window";

test("the header shows a grant only while it is live, and one click revokes it", async () => {
  const { user, change, requests } = openWindow();
  await button("Ledger");
  expect(screen.queryByRole("button", { name: /grant|Revoke/ })).toBeNull();
  let grants = [grant(4)];
  await change({
    overview: () => overview({ grants }),
    revoke_grant: () => {
      grants = [];
      return null;
    },
  });
  await button(/1 grant.*Grant 4 in #support/);
  await user.click(await button("Revoke"));
  expect(requests("revoke_grant")).toEqual([{ id: 4 }]);
  await waitFor(() => expect(screen.queryByRole("button", { name: /grant|Revoke/ })).toBeNull());
});

test("a revocation that fails says so, and the palette revokes all", async () => {
  const { user, requests } = openWindow({
    overview: () => overview({ grants: [grant(1), grant(2)] }),
    revoke_grant: () => Promise.reject(problem("disk")),
  });
  await button("2 grants");
  await user.keyboard("{Control>}k{/Control}");
  await user.click(await screen.findByRole("option", { name: "Revoke all grants" }));
  await screen.findByText(/Cause of disk/);
  expect(requests("revoke_grant")).toEqual([{ id: null }]);
});

test("the tray opens the list, which tells each grant's use, problem and end", async () => {
  const grants = [shared(1), grant(2, { problem: problem("rate_limited") })];
  const { user, requests } = openWindow(
    {
      overview: () => overview({ grants }),
      grants: () => [...grants, grant(3, { ended: "It expired." })],
      revoke_grant: () => null,
    },
    { type: "grants" },
  );
  const first = await screen.findByRole("listitem", { name: "Grant 1 in #support" });
  expect(first.textContent).toMatch(/Locked · Until .* · 3 of 200 used/);
  expect(within(first).getByRole("link").getAttribute("href")).toBe(grants[0]?.permalink);
  const second = within(screen.getByRole("listitem", { name: "Grant 2 in #support" }));
  second.getByText(/Cause of rate_limited/);
  expect((await screen.findByLabelText("Ended grants")).textContent).toMatch(/^Grant 3.*It expired\.$/);
  await user.dblClick(second.getByRole("button", { name: "Revoke" }));
  await user.click(await button("Revoke all"));
  expect(requests("revoke_grant")).toEqual([{ id: 2 }, { id: null }]);
});

test("Activity can be narrowed to grants", async () => {
  const line = (id: number, kind: Activity["kind"]): Activity => ({
    id,
    kind,
    at: "2026-03-02T09:00:00Z",
    text: `A ${kind}`,
    failed: false,
    key: null,
  });
  const { user } = openWindow({ activity: () => [line(2, "poll"), line(1, "grant")] });
  await user.click(await button("Activity"));
  await screen.findByText("A poll");
  await user.click(screen.getByLabelText("Only grants"));
  expect(screen.queryByText("A poll")).toBeNull();
  screen.getByRole("img", { name: "Grant" });
});
