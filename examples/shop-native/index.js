import { AppRegistry, Platform } from "react-native";
import { Shop } from "./shop.tsx";

// Metro drops this branch from a release bundle, and with it the agent. An `import` would stay.
if (__DEV__) {
  const host = Platform.OS === "android" ? "10.0.2.2" : "localhost";
  require("button-heist/react-native").startAgent({ url: `ws://${host}:8347`, token: "shop-native" });
}

AppRegistry.registerComponent("Shop", () => Shop);
