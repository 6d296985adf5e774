import { hiddenPartScenes } from "./hidden-part-scenes.ts";
import { overlayScenes } from "./overlay-scenes.ts";
import { shapeScenes } from "./shape-scenes.ts";
import { speechScenes } from "./speech-scenes.ts";

export { probe } from "./probe.ts";
export { play } from "./scene.ts";
export const scenes = { ...shapeScenes, ...overlayScenes, ...speechScenes, ...hiddenPartScenes };
