import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Button } from "./Button";
import styles from "./Dialog.module.css";

type Props = { title: string; width: number; bare?: boolean; onClose: () => void; children: ReactNode };

/** A modal that is open while it is mounted. The last element marked `data-autofocus` takes the focus. */
export function Dialog({ title, width, bare, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    [...(dialog?.querySelectorAll<HTMLElement>("[data-autofocus]") ?? [])].at(-1)?.focus();
    // Closing it before it leaves the page gives the focus back.
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className={styles.dialog}
      style={{ width }}
      aria-label={title}
      // React lets it bubble from a dialog inside this one.
      onCancel={(event) => event.target === ref.current && onClose()}
      onMouseDown={(event) => event.target === ref.current && onClose()}
    >
      {bare ? (
        children
      ) : (
        <>
          <header className={styles.header}>
            <h2>{title}</h2>
            <Button look="quiet" icon={X} aria-label="Close" onClick={onClose} />
          </header>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise */}
          <div className={styles.body} tabIndex={0} data-autofocus>
            {children}
          </div>
        </>
      )}
    </dialog>
  );
}
