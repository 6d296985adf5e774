// What a test needs to write an app, handed out of the bundle.
globalThis.kit = {
  RN: require("react-native"),
  React: require("react"),
  startAgent: require("button-heist/react-native").startAgent,
  get navigation() {
    return {
      ...require("@react-navigation/native"),
      ...require("@react-navigation/native-stack"),
      ...require("@react-navigation/bottom-tabs"),
    };
  },
  get internals() {
    return {
      ...require("../../device-agent/react-native/react-internals.ts"),
      ...require("../../device-agent/core/hooks.ts"),
    };
  },
  get NativeReader() {
    return require("../../device-agent/react-native/read/reader.ts").NativeReader;
  },
};
