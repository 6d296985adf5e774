// The entry point `button-heist/dom`.
export { attach, type AttachOptions, type DomWindow } from "../devices/attach-window.ts";
