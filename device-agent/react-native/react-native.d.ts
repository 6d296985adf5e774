// The part of React Native's public API that the agent uses. The app supplies the package.
declare module "react-native" {
  /** What a ref to a native view holds. */
  export interface HostInstance {
    focus(): void;
    blur(): void;
    setNativeProps(props: { text?: unknown }): void;
    clear?(): void;
    scrollTo?(to: { x: number; y: number; animated: boolean }): void;
  }

  export interface ViewStyle {
    readonly backgroundColor?: unknown;
    readonly display?: string;
    readonly opacity?: number;
    readonly overflow?: string;
    readonly pointerEvents?: string;
    readonly position?: string;
    readonly transform?: unknown;
  }

  export interface AlertButton {
    text?: string;
    style?: string;
    onPress?: (answer?: unknown) => void;
  }

  export const AccessibilityInfo: {
    announceForAccessibility(text: string): void;
    announceForAccessibilityWithOptions(text: string, options?: { priority?: string }): void;
    setAccessibilityFocus(tag: number): void;
    sendAccessibilityEvent(view: HostInstance, type: string): void;
  };
  export const Alert: {
    alert(
      title?: string | null,
      message?: string | null,
      buttons?: AlertButton[] | null,
      options?: { cancelable?: boolean; onDismiss?: () => void },
    ): void;
    prompt(
      title?: string | null,
      message?: string | null,
      answer?: AlertButton[] | AlertButton["onPress"] | null,
      type?: string,
      defaultValue?: string,
    ): void;
  };
  export const ActionSheetIOS: {
    showActionSheetWithOptions(
      sheet: {
        title?: string;
        message?: string;
        options: string[];
        cancelButtonIndex?: number;
        disabledButtonIndices?: number[];
      },
      choose: (index: number) => void,
    ): void;
  };
  export const Dimensions: { get(name: "screen"): { width: number; height: number } };
  export const ToastAndroid: Record<"show" | "showWithGravity" | "showWithGravityAndOffset", (text: string) => void>;
  export interface Animation {
    __iterations?: number;
    __isLooping?: boolean;
    _delay?: number;
    _useNativeDriver?: boolean;
  }

  export const Animated: {
    Value: { prototype: { animate(animation: Animation, done?: (result: unknown) => void): void } };
  };
  export const AppRegistry: { getAppKeys(): string[] };
  export const BackHandler: { exitApp(): void };
  export const DeviceEventEmitter: {
    emit(name: string, ...args: unknown[]): void;
    addListener(name: string, listener: () => void): { remove(): void };
    listenerCount(name: string): number;
  };
  export const Platform: {
    readonly OS: string;
    readonly constants: { readonly reactNativeVersion: { readonly major: number; readonly minor: number } };
  };
  export const StyleSheet: { flatten(style: unknown): ViewStyle | undefined };
  export const TextInput: { State: { currentlyFocusedInput(): HostInstance | null } };
  export const TurboModuleRegistry: { get(name: "SourceCode"): { getConstants(): { scriptURL?: string } } | null };
  export function codegenNativeCommands<Commands>(options: { supportedCommands: (keyof Commands)[] }): Commands;
  /** ARGB, or an object for a colour of the platform's. */
  export function processColor(colour: unknown): number | object | null | undefined;
  export function findNodeHandle(view: HostInstance | null): number | null;
}
