import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";
import { bridge } from "./dev/bridge.ts";

export default defineConfig({
  plugins: [react(), bridge()],
  server: { host: "127.0.0.1", cors: false },
  // The content security policy allows no data: addresses.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  test: {
    environment: "happy-dom",
    testTimeout: 60_000,
    setupFiles: ["src/testing/setup.ts"],
    env: { TZ: "Europe/Berlin" },
  },
});
