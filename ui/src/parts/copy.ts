import { toast } from "./toast";

export function copy(text: string) {
  navigator.clipboard.writeText(text).then(
    () => toast.set({ text: "Copied" }),
    () => toast.set({ text: "The clipboard refused. Select the text and copy it.", failed: true }),
  );
}
