import { cleanup, configure } from "@testing-library/react";
import { afterEach } from "vitest";
import { cache } from "../api/queries";
import { talk } from "../chat/talk";
import { forgetActs } from "../item/acts";
import { lastNamed, naming, starting } from "../item/asks";
import { drafts, flushDrafts } from "../item/drafts";
import { loadTheRest } from "../later/standIns";
import { toast } from "../parts/toast";
import { forgetReports } from "../reports/state";
import { unsent } from "../session/Composer";
import { unfolded } from "../session/Folded";
import { typedChoice } from "../settings/crew/choice";
import { attempt } from "../setup/importing";
import { place } from "../shell/place";

// Generous, so that a busy machine fails no test.
configure({ asyncUtilTimeout: 10_000 });

await loadTheRest();

afterEach(async () => {
  cleanup();
  await flushDrafts();
  forgetActs();
  forgetReports();
  for (const store of [
    attempt,
    drafts,
    lastNamed,
    naming,
    place,
    starting,
    talk,
    toast,
    typedChoice,
    unfolded,
    unsent,
  ])
    store.reset();
  cache.clear();
});
