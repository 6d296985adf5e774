// The entry point `button-heist/dom`.
import "../run/interface/read.ts";

export { attach, type AttachOptions, type DomWindow } from "../devices/attach-window.ts";
