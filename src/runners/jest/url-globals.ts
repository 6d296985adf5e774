// jsdom's `URL` may lack these functions. The CommonJS build, which Jest loads, binds our uses of them to this file.
import { URL } from "node:url";

export const parseUrl = URL.parse.bind(URL);
export const canParseUrl = URL.canParse.bind(URL);
