import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";
import { bridge } from "./dev/bridge.ts";
import { preload } from "./dev/preload.ts";

export default defineConfig({
  plugins: [react(), bridge(), preload()],
  server: { host: "127.0.0.1", cors: false },
  build: {
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
  test: {
    environment: "happy-dom",
    testTimeout: 60_000,
    setupFiles: ["src/testing/setup.ts"],
    env: { TZ: "Europe/Berlin" },
  },
});
