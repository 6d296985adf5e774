/* oxlint-disable no-restricted-imports -- The agent's one way in to React Native, which the app supplies. */
import { Platform } from "react-native";

export {
  AccessibilityInfo,
  ActionSheetIOS,
  Alert,
  Dimensions,
  ToastAndroid,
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

/** Reanimated moves and fades views on the UI thread, without React. */
export const hasReanimated = (): boolean => "__reanimatedModuleProxy" in globalThis;

/** React Native's own way to report an uncaught error. */
interface ErrorUtils {
  reportError(error: unknown): void;
  reportFatalError(error: unknown): void;
}

export const errorUtils = (): ErrorUtils => (globalThis as unknown as { ErrorUtils: ErrorUtils }).ErrorUtils;
