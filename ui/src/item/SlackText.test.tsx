import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Markup } from "../api/generated";
import { detail, post } from "../testing/examples";
import { openWindow } from "../testing/window";
import { SlackText } from "./SlackText";

const HTML = '<img src="x" onerror="alert(1)">';

test("no part of a message becomes HTML", () => {
  const leaves: Markup[] = [
    { type: "text", text: HTML },
    { type: "code", text: HTML },
    { type: "code_block", text: HTML },
    { type: "link", url: "https://example.com", label: HTML },
    { type: "mention", id: "U1", name: HTML },
    { type: "channel", id: "C1", name: HTML },
    { type: "broadcast", name: HTML },
    { type: "emoji", name: HTML, glyph: null },
  ];
  const { container } = render(
    <SlackText markup={[{ type: "quote", children: [{ type: "bold", children: leaves }] }]} />,
  );
  expect(container.querySelector("img")).toBeNull();
  expect(container.textContent?.split(HTML)).toHaveLength(leaves.length + 1);
});

test.each(["javascript:alert(1)", "file:///etc/passwd", " https://example.com"])(
  "%s makes no link",
  (url) => {
    const { container } = render(<SlackText markup={[{ type: "link", url, label: "here" }]} />);
    expect(container.querySelector("a")).toBeNull();
    expect(container.textContent).toBe("here");
  },
);

test("a link shows where it really leads, and opens outside the window", async () => {
  const url = "https://example.com/real";
  const message = {
    ...post("100.000000", ""),
    markup: [{ type: "link" as const, url, label: "bank.example" }],
  };
  const { user, requests } = openWindow({ show: () => detail("a", { message }) }, { type: "item", key: "a" });
  const link = await screen.findByRole("link", { name: "bank.example" });
  expect(link.title).toBe(url);
  await user.click(link);
  expect(requests("open_link")).toEqual([{ url }]);
  expect(location.href).not.toBe(url);
});
