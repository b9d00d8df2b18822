import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { type CommandId, keyHint } from "../commands/registry";
import styles from "./Button.module.css";

type Props = ComponentProps<"button"> & {
  look?: "plain" | "primary" | "quiet";
  small?: boolean;
  icon?: LucideIcon;
  /** The command that does the same, whose key the tooltip teaches. */
  command?: CommandId;
  /** Inert while a call is under way. Unlike `disabled`, it keeps the focus. */
  busy?: boolean;
};

export function Button({ look = "plain", small, icon: Icon, command, busy, children, ...rest }: Props) {
  const name = rest["aria-label"] ?? (typeof children === "string" ? children : undefined);
  return (
    <button
      type="button"
      title={command && name ? `${name} (${keyHint(command)})` : rest["aria-label"]}
      {...rest}
      className={`${styles.button} ${rest.className ?? ""}`}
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
