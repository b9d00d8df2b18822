import { onDesktop } from "../api/desktop";
import { Help, Palette } from "../later/standIns";
import { closeDialog, move, place } from "../shell/place";
import { resetZoom, zoomIn, zoomOut } from "../shell/zoom";
import { Hotkeys } from "./Hotkeys";
import { useCommands } from "./registry";

/** One element, so that the bindings are not drawn again with each move. */
const hotkeys = <Hotkeys />;

/** The keys, the palette and the help, on every screen. */
export function Commands() {
  const { dialog } = place.useValue();
  useCommands({
    palette: () => move({ dialog: "palette" }),
    help: () => move({ dialog: "help" }),
    // A browser zooms by itself.
    ...(onDesktop() && { zoomIn, zoomOut, resetZoom }),
  });
  return (
    <>
      {hotkeys}
      {dialog === "palette" && <Palette onClose={closeDialog} />}
      {dialog === "help" && <Help onClose={closeDialog} />}
    </>
  );
}
