import { Button } from "../../parts/Button";
import { Prose } from "../Prose";
import { Deny } from "./Deny";
import type { Answering } from "./useAnswering";

/** Without `answering` it is closed. */
export function Plan({ text, answering }: { text: string; answering?: Answering }) {
  return (
    <>
      <Prose text={text} />
      {answering && (
        <footer>
          <Button look="primary" {...answering.giving({ type: "allow", remember_hosts: false, mode: "ask" })}>
            Approve and ask each time
          </Button>
          <Button {...answering.giving({ type: "allow", remember_hosts: false, mode: "edit" })}>
            Approve and edit freely
          </Button>
          <Deny answering={answering} />
        </footer>
      )}
    </>
  );
}
