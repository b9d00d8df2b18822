import type { Plugin } from "vite";

/** Has the page fetch the first screen's script and styles at once, and not only when the entry asks for them. */
export function preload(): Plugin {
  return {
    name: "slack-radar-preload",
    apply: "build",
    transformIndexHtml(_, { bundle = {} }) {
      const main = Object.values(bundle).find(({ name, type }) => type === "chunk" && name === "main");
      if (main?.type !== "chunk") throw new Error("The build has no chunk named main.");
      const link = (rel: string) => (file: string) => ({
        tag: "link",
        attrs: { rel, crossorigin: true, href: `/${file}` },
        injectTo: "head" as const,
      });
      return [
        link("modulepreload")(main.fileName),
        ...[...(main.viteMetadata?.importedCss ?? [])].map(link("stylesheet")),
      ];
    },
  };
}
