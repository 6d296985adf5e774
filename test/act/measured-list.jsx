import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import { createRoot } from "react-dom/client";

/** Rows of many heights, most far smaller than the estimate, so that measuring shifts them. */
function List() {
  const scroller = useRef(null);
  const list = useVirtualizer({
    count: 400,
    getScrollElement: () => scroller.current,
    estimateSize: () => 90,
    initialOffset: 18000,
  });
  return (
    <section ref={scroller} aria-label="All" style={{ height: 400, overflow: "auto" }}>
      <div style={{ height: list.getTotalSize(), position: "relative" }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <div
            key={key}
            data-index={index}
            ref={list.measureElement}
            style={{ position: "absolute", top: start, height: 24 + ((index * 37) % 60) }}
          >
            <button>Row {index}</button>
          </div>
        ))}
      </div>
    </section>
  );
}

createRoot(document.getElementById("root")).render(<List />);
