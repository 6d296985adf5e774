export type * from "../runtime/receipt.ts";
