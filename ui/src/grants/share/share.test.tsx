import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { openChat } from "../../testing/chat";
import { connection, problem } from "../../testing/examples";
import { hoursOf, shared } from "../../testing/grants";
import { entry, withAgent } from "../../testing/sessions";
import { button } from "../../testing/window";

const share = () => screen.getByRole<HTMLButtonElement>("button", { name: "Share" });

test("by default a session goes once to its report's thread, locked, for 8 hours", async () => {
  const { user, requests } = await openChat([], { core: { share_session: () => shared(1) } });
  await user.click(await button("Share to Slack…"));
  const { textContent } = screen.getByRole("dialog");
  expect(textContent).toContain("under your name, without a click each time");
  expect(textContent).not.toContain("runs as you");
  await user.dblClick(share());
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  expect(requests("share_session")).toEqual([
    {
      place: "a",
      session: { type: "join", id: 1 },
      access: { open: false, people: [], observe: false },
      terms: { cap: 200, expires_at: expect.any(String) },
    },
  ]);
  expect(hoursOf(requests("share_session")[0])).toBe(8);
});

test("a share waits for whole fields and its button, warns of those who steer, and shows a refusal", async () => {
  const connections = [connection(), connection({ name: "oss", workspace_name: "Commons" })];
  const { user, requests } = await openChat([], {
    core: {
      overview: () => ({ ...withAgent(), connections }),
      share_session: () => Promise.reject(problem("unknown_channel")),
    },
  });
  await user.click(await button("Share to Slack…"));
  await user.selectOptions(screen.getByLabelText("Where"), "Somewhere else");
  expect(share().disabled).toBe(true);
  await user.type(screen.getByLabelText("Place"), "#dev{Enter}");
  await user.selectOptions(screen.getByLabelText("Workspace"), "Commons");
  await user.selectOptions(screen.getByLabelText("Who steers"), "Chosen people");
  screen.getByText(/runs as you, on this machine.*full access/);
  expect(share().disabled).toBe(true);
  await user.type(screen.getByLabelText("People"), "Ana Lima, U7,");
  await user.click(screen.getByLabelText(/^Observe/));
  await user.selectOptions(screen.getByLabelText("Lasts"), "7 days");
  await user.type(screen.getByLabelText("Cap"), "00");
  expect(share().disabled).toBe(true);
  await user.keyboard("{Backspace}");
  expect(requests("share_session")).toEqual([]);

  await user.click(share());
  await within(screen.getByRole("dialog")).findByText(/Cause of unknown_channel/);
  expect(requests("share_session")).toMatchObject([
    {
      place: "#dev",
      workspace: "oss",
      access: { open: false, people: ["Ana Lima", "U7"], observe: true },
      terms: { cap: 2000 },
    },
  ]);
  expect(hoursOf(requests("share_session")[0])).toBe(168);
});

test("a shared session's bar changes its access, keeping people by id, and stops it", async () => {
  const people = [
    { id: "U2", name: "Ana" },
    { id: "U3", name: "Okafor, Ben" },
  ];
  const grants = [shared(5, { people, access_line: "Open to two" }), shared(6, { session: 2 })];
  const { user, requests } = await openChat([], {
    core: {
      overview: () => ({ ...withAgent(), grants }),
      set_access: () => shared(5),
      revoke_grant: () => null,
    },
  });
  expect(screen.getByRole("region", { name: "Shared in Slack" }).textContent).toContain(
    "🦊 #support · Open to two",
  );
  expect(screen.queryByRole("button", { name: "Share to Slack…" })).toBeNull();
  await user.click(await button("Access…"));
  await user.type(screen.getByLabelText("People"), ", Cleo");
  await user.click(await button("Set access"));
  expect(requests("set_access")).toEqual([
    { grant: 5, access: { open: false, people: ["U2", "U3", "Cleo"], observe: false } },
  ]);
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  await user.click(await button("Stop sharing"));
  expect(requests("revoke_grant")).toEqual([{ id: 5 }]);
});

test("a colleague's reply is text, and cannot pass for the owner's", async () => {
  const { view } = await openChat([
    entry(1, { kind: "colleague", name: "You", text: "<b>Push it</b>", steers: true }),
    entry(2, { kind: "colleague", name: "Ben", text: "Looks odd", steers: false }),
  ]);
  await screen.findByText("<b>Push it</b>");
  const [steering, observed] = within(view).getAllByRole("listitem");
  expect(steering?.textContent).toMatch(/^You in Slack · \d/);
  expect(observed?.textContent).toMatch(/^Ben in Slack · observed only/);
});
