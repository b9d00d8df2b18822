import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { ImportReport } from "../api/generated";
import { importReport, overview, problem } from "../testing/examples";
import { button, openWindow } from "../testing/window";

const importing = () => overview({ importing: { files: 8, files_done: 2, messages: 40 } });

/** The owner has begun an import, which ends when the test says so, and has gone to the Board. */
async function importBehindTheBoard() {
  let ending = { resolve: (_: ImportReport) => {}, reject: (_: unknown) => {} };
  const window = openWindow(
    {
      import: () => new Promise((resolve, reject) => (ending = { resolve, reject })),
      cancel_import: () => null,
    },
    { type: "settings" },
  );
  await window.user.click(await button("Open an archive"));
  await window.user.type(screen.getByLabelText("Path of the archive"), "/old/export.zip{Enter}");
  await window.change({ overview: importing });
  await window.user.click(await button("Use the Board meanwhile"));
  await screen.findByText(/2 of 8 files · 40 messages/);
  async function end(how: (ends: typeof ending) => void) {
    await window.change({ overview: () => overview() });
    how(ending);
  }
  return { ...window, end };
}

test("the Board works during an import, whose report then waits in a banner", async () => {
  const { user, requests, end } = await importBehindTheBoard();
  await user.keyboard("e");
  expect(requests("act")).toHaveLength(1);
  await end(({ resolve }) => resolve(importReport()));
  await user.click(await button("Show the report"));
  await screen.findByRole("heading", { name: "Imported 2 messages" });
});

test("a cancelled import is resumed from the same path", async () => {
  const { user, requests, end } = await importBehindTheBoard();
  await user.click(await button("Cancel the import"));
  expect(requests("cancel_import")).toHaveLength(1);
  await end(({ resolve }) => resolve(importReport({ cancelled: true })));
  await user.click(await button("Resume the import"));
  await button("Cancel the import");
  expect(requests("import")).toEqual(Array(2).fill({ path: "/old/export.zip" }));
});

test("an import that fails behind the Board says why", async () => {
  const { end } = await importBehindTheBoard();
  await end(({ reject }) => reject(problem("disk")));
  expect((await screen.findByRole("alert")).textContent).toContain("The import failed. Cause of disk.");
});

test("an import that an earlier window began can be cancelled, and asks for its path to resume", async () => {
  const { user, change } = openWindow({ overview: importing, cancel_import: () => null });
  await user.click(await button("Cancel the import"));
  await change({ overview: () => overview() });
  await user.click(await button("Resume the import"));
  await screen.findByLabelText("Path of the archive");
});
