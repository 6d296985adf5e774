// What a text says about the machine that ran the test, and not about the app.
import type { Command } from "../plan/model.ts";
import { printString } from "../plan/print.ts";

const LOCAL_PORT = /(\blocalhost|\b127\.0\.0\.1|\[::1\]):\d+/g;
/** The folders in a `file:` URL, or in the address at which Vite serves a file from outside its root. */
const FOLDERS_IN_URL = /(\bfile:\/\/|\/@fs)\/[^\s"'?#]*\//g;
const ABSOLUTE_FOLDER = /^(?:[a-z]:)?[\\/].*[\\/]/is;

/** Test servers take whichever port is free, and each checkout has its own path. */
export function withoutLocalDetails(text: string): string {
  return text.replace(LOCAL_PORT, "$1").replace(FOLDERS_IN_URL, "$1/…/");
}

/** Leaves out the folders of the files that a step uploads by their absolute paths. */
export function withoutUploadFolders(text: string, command: Command | undefined): string {
  const files = command?.type === "upload" ? command.payload.files : [];
  const folders = files.flatMap((file) => (typeof file === "string" ? (ABSOLUTE_FOLDER.exec(file) ?? []) : []));
  return folders
    .sort((one, other) => other.length - one.length)
    .reduce((rest, folder) => rest.replaceAll(printString(folder).slice(1, -1), "…/").replaceAll(folder, "…/"), text);
}
