import { render } from "@testing-library/react";
import { expect, test } from "vitest";
import { Found, Searched } from "./Found";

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
