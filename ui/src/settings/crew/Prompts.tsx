import { useQuery } from "@tanstack/react-query";
import { call } from "../../api/client";
import type { Setting } from "../../api/generated";
import { named } from "../../api/settings";
import { Fold } from "../../parts/Fold";
import { Problem } from "../../parts/notes";
import { LinesField } from "../fields";
import styles from "./Crew.module.css";

export function Prompts({ settings }: { settings: Setting[] }) {
  const { data, error, refetch } = useQuery({
    queryKey: ["prompts"],
    queryFn: () => call("prompts"),
    meta: { onDemand: true },
  });
  if (error) return <Problem problem={error} retry={refetch} />;
  return data?.map(({ member, name, text, setting: key }) => {
    const setting = named(settings, key);
    return (
      <div key={member} className={styles.prompt}>
        {setting && (
          <LinesField
            setting={setting}
            label={`Your words for the ${name}`}
            help="Added to its built-in prompt. Up to 8,000 characters."
            example="Nothing added"
          />
        )}
        <Fold title={`The ${name}’s built-in prompt`}>
          <pre>{text}</pre>
        </Fold>
      </div>
    );
  });
}
