const path = require("node:path");
const { getDefaultConfig, mergeConfig } = require("@react-native/metro-config");

// An app that installs button-heist needs none of this. The example takes it from this checkout,
// and its products from the web shop.
const built = path.resolve(__dirname, "../../dist");
const agent = path.join(built, "device-agent/react-native/index.js");

module.exports = mergeConfig(getDefaultConfig(__dirname), {
  watchFolders: [built, path.resolve(__dirname, "../shop")],
  resolver: {
    nodeModulesPaths: [path.join(__dirname, "node_modules")],
    resolveRequest: (context, name, platform) =>
      context.resolveRequest(context, name === "button-heist/react-native" ? agent : name, platform),
  },
});
