// `npm run docs`: brings the generated parts of the reference up to date.
import { writeFileSync } from "node:fs";
import { referencePages } from "./pages.ts";

for (const { file, stored, current } of referencePages()) if (current !== stored) writeFileSync(file, current);
