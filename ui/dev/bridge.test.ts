import { expect, test } from "vitest";
import { isOwnPage } from "./bridge.ts";

const from = (remoteAddress: string, host: string, origin?: string) =>
  isOwnPage({ method: "POST", headers: { host, origin }, socket: { remoteAddress } });

test("the bridge answers its own page alone", () => {
  expect(from("127.0.0.1", "127.0.0.1:5173", "http://127.0.0.1:5173")).toBe(true);
  expect(from("127.0.0.1", "127.0.0.1:5173", "http://127.0.0.1:8000")).toBe(false);
  expect(from("127.0.0.1", "127.0.0.1:5173")).toBe(false);
  expect(from("127.0.0.1", "site.example:5173", "http://site.example:5173")).toBe(false);
  expect(from("192.0.2.1", "localhost:5173", "http://localhost:5173")).toBe(false);
});
