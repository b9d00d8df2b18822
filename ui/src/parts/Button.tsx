import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { type CommandId, keyHint } from "../commands/registry";
import styles from "./Button.module.css";

type Props = ComponentProps<"button"> & {
  look?: "plain" | "primary" | "quiet";
  small?: boolean;
  icon?: LucideIcon;
  /** The command that does the same, whose key the tooltip teaches. The palette lists it in the button’s place. */
  command?: CommandId;
  /** Inert while a call is under way. Unlike `disabled`, it keeps the focus. */
  busy?: boolean;
};

export function Button({ look = "plain", small, icon: Icon, command, busy, children, ...rest }: Props) {
  const name = rest["aria-label"] ?? (typeof children === "string" ? children : undefined);
  const key = command && keyHint(command);
  return (
    <button
      type="button"
      title={key && name ? `${name} (${key})` : rest["aria-label"]}
      {...rest}
      className={`${styles.button} ${rest.className ?? ""}`}
      data-command={command}
      data-look={look}
      data-small={small}
      data-square={children === undefined || undefined}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : rest.onClick}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}
