// All that the Board does not need for its first paint. It is built into a script of its own.

export { Activity } from "../activity/Activity";
export { DigestDialog } from "../board/DigestDialog";
export { ManyRows } from "../board/ManyRows";
export { UnfoldedRow } from "../board/UnfoldedRow";
export { Help } from "../commands/Help";
export { Palette } from "../commands/Palette";
export { Coverage } from "../coverage/Coverage";
export { BatchPreview } from "../fix/BatchPreview";
export { StartDialog } from "../fix/StartDialog";
export { GrantsDialog } from "../grants/GrantsDialog";
export { DetailPane } from "../item/DetailPane";
export { MergeDialog } from "../item/MergeDialog";
export { RepositoriesDialog } from "../item/RepositoriesDialog";
export { SnoozeDialog } from "../item/SnoozeDialog";
export { Ledger } from "../ledger/Ledger";
export { Reports } from "../reports/Reports";
export { Sessions } from "../session/Sessions";
export { Settings } from "../settings/Settings";
export { Setup } from "../setup/Setup";
export { Team } from "../team/Team";
