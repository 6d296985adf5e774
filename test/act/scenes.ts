import { fieldScenes } from "./field-scenes.ts";
import { keyScenes } from "./key-scenes.ts";
import { pointerScenes } from "./pointer-scenes.ts";
import { uploadScenes } from "./upload-scenes.ts";

export const scenes = [...pointerScenes, ...keyScenes, ...uploadScenes, ...fieldScenes];
