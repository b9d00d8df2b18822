// The page's entry. It is tiny, so that the core is at work on the Board while the rest is still being loaded.

import { call } from "./api/client";

const [overview, board] = [call("overview"), call("board")];
// A failure is shown once there is a window to show it in.
for (const answer of [overview, board]) answer.catch(() => {});

import("./main").then(({ main }) => main({ overview, board }));
