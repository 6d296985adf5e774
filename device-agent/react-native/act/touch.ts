import type { View } from "../read/view.ts";
import { NativeEvent } from "./events.ts";
import { frameOf } from "../read/geometry.ts";

/** The view whose `pointerEvents` keeps touches from this one. */
export function touchBlocker(view: View): View | undefined {
  return view
    .windowPath()
    .find((at) => at.pointerEvents === "none" || at.pointerEvents === (at === view ? "box-none" : "box-only"));
}

/** Puts a finger on the middle of a view, through the responder system. The result lifts it. */
export function touchDown(view: View): (cancel?: boolean) => void {
  const { x = 0, y = 0, width = 0, height = 0 } = frameOf(view) ?? {};
  const [pageX, pageY, start] = [x + width / 2, y + height / 2, performance.now()];

  function touchEvent(down: boolean): NativeEvent {
    const now = performance.now();
    const place = { pageX, pageY, locationX: width / 2, locationY: height / 2 };
    const touch = { ...place, identifier: 0, target: view.canonical?.nativeTag, timestamp: now };
    // PanResponder reads the history, not the event.
    const record = {
      touchActive: down,
      startPageX: pageX,
      startPageY: pageY,
      startTimeStamp: start,
      currentPageX: pageX,
      currentPageY: pageY,
      currentTimeStamp: now,
      previousPageX: pageX,
      previousPageY: pageY,
      previousTimeStamp: start,
    };
    const touchHistory = {
      touchBank: [record],
      numberActiveTouches: down ? 1 : 0,
      indexOfSingleActiveTouch: 0,
      mostRecentTimeStamp: now,
    };
    return new NativeEvent(view, { ...touch, touches: down ? [touch] : [], changedTouches: [touch] }, { touchHistory });
  }

  const down = touchEvent(true);
  const responder = down.propagate("onStartShouldSetResponder", true);
  if (responder) for (const name of ["onResponderGrant", "onResponderStart"]) down.sendTo(responder, name);
  down.propagate("onTouchStart");

  return (cancel) => {
    const up = touchEvent(false);
    const last = cancel ? "onResponderTerminate" : "onResponderRelease";
    if (responder) for (const name of ["onResponderEnd", last]) up.sendTo(responder, name);
    up.propagate(cancel ? "onTouchCancel" : "onTouchEnd");
  };
}
