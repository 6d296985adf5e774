// The kit and the shop on Expo's own runtime modules. Expo's Metro configuration loads the streams first too.
require("expo/virtual/streams.js");
const { registerRootComponent } = require("expo");
require("./kit.js");

globalThis.kit.expoFetch = require("expo/fetch").fetch;
registerRootComponent(require("../../examples/shop-native/shop.tsx").Shop);
