/* oxlint-disable no-restricted-imports -- The agent's one way in to React Native, which the app supplies. */
import { Platform } from "react-native";

export {
  AccessibilityInfo,
  Alert,
  Animated,
  AppRegistry,
  BackHandler,
  DeviceEventEmitter,
  StyleSheet,
  TextInput,
  TurboModuleRegistry,
  codegenNativeCommands,
  findNodeHandle,
  processColor,
  type AlertButton,
  type HostInstance,
  type ViewStyle,
} from "react-native";

export const os = Platform.OS;
export const version = Platform.constants.reactNativeVersion;
export const android = os === "android";
