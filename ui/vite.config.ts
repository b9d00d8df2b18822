import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";
import { bridge } from "./dev/bridge.ts";

export default defineConfig({
  plugins: [react(), bridge()],
  server: { host: "127.0.0.1", cors: false },
  build: {
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // The script comes from the app's own binary, so splitting it saves no download.
    chunkSizeWarningLimit: 800,
  },
  test: {
    environment: "happy-dom",
    testTimeout: 60_000,
    setupFiles: ["src/testing/setup.ts"],
    env: { TZ: "Europe/Berlin" },
  },
});
