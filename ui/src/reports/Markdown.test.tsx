import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";
import { pagesOf } from "./pages";

test("HTML stays text, no image loads, and only web links are links", () => {
  const text = [
    "<script>alert(1)</script>",
    'a <img src="https://example.com/a.png"> ![chart](https://example.com/b.png) &lt;b&gt; \\*plain\\*',
    "https://example.com/bare [bad](javascript:alert(1)) [Slack](https://example.com/p1?a=1&b=2)",
  ].join("\n\n");
  const { container } = render(<Markdown text={text} />);
  expect(container.querySelector("script, img")).toBeNull();
  expect(container.textContent).toContain("<script>alert(1)</script>");
  expect(container.textContent).toContain("chart <b> *plain*");
  expect(screen.getAllByRole("link").map((link) => link.getAttribute("href"))).toEqual([
    "https://example.com/p1?a=1&b=2",
  ]);
});

test("a long report is drawn a part at a time", async () => {
  const lines = Array.from(
    { length: 20_000 },
    (_, n) => `- **Ana** said thing ${n} [link](https://example.com/${n})`,
  );
  const { container } = render(<Markdown text={lines.join("\n")} />);
  const drawn = container.querySelectorAll("li").length;
  expect(drawn).toBeLessThan(1000);
  await userEvent.click(screen.getByText(/^Show more/));
  expect(container.querySelectorAll("li")[drawn]?.textContent).toBe(`Ana said thing ${drawn} link`);
});

test("code that is cut in two stays code", () => {
  const pages = pagesOf(`\`\`\`\n${"# not a heading\n".repeat(4000)}\`\`\`\nafter`);
  expect(pages.map((page) => page.slice(0, 4))).toEqual(["```\n", "```\n"]);
});

test.each(["*a ", "[a](", "> ", "- ", "`", "<a ", "_a*"])("a message full of %j is drawn at once", (mark) => {
  const began = performance.now();
  const { container } = render(<Markdown text={`${mark.repeat(12_000)} end\``} />);
  expect(container.textContent).toContain("end");
  expect(performance.now() - began).toBeLessThan(3000);
});
