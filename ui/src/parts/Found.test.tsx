import { render } from "@testing-library/react";
import { expect, test } from "vitest";
import { Found, Searched } from "./Found";

test("a word is marked inside text that has no spaces", () => {
  const { container } = render(
    <Searched value="部署">
      <Found text="今天部署失败了" />
    </Searched>,
  );
  expect(container.innerHTML).toBe("今天<mark>部署</mark>失败了");
});

test.each([
  ["", []],
  ["PACK", ["Pack"]],
  ['"größe" (c++ [', ["Größe", "C"]],
  [".*", []],
])("a search for %j marks %j and changes no text", (search, marks) => {
  const text = "Packages unpack: Größe of <b>C++</b>";
  const { container } = render(
    <Searched value={search}>
      <Found text={text} />
    </Searched>,
  );
  expect([...container.querySelectorAll("mark")].map((mark) => mark.textContent)).toEqual(marks);
  expect(container.textContent).toBe(text);
});
