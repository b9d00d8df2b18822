import type { ComponentProps, KeyboardEvent } from "react";
import { Button } from "../parts/Button";
import { teachDispatchKey } from "./dispatch";

type Props = Omit<ComponentProps<typeof Button>, "onClick"> & { run: () => void };

/** Starts an agent: on one click, and from the keyboard on Mod+Enter alone. */
export function DispatchButton({ run, ...rest }: Props) {
  function press(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (event.type !== "keydown" || event.repeat || rest.busy) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
    else teachDispatchKey();
  }
  return (
    <Button
      {...rest}
      command="dispatch"
      onClick={(event) => event.detail <= 1 && run()}
      onKeyDown={press}
      onKeyUp={press}
    />
  );
}
