import { Device } from "../runtime/device.ts";
import type { Link } from "../runtime/link.ts";

const devices = new WeakMap<object, Promise<Device>>();

/** Returns the open device of a window or page, or opens one, so that attaching twice starts no second agent. */
export function oneDevice(app: object, open: () => Link | Promise<Link>): Promise<Device> {
  const fresh = async (): Promise<Device> => new Device(await open());
  const device = devices.get(app)?.then((last) => (last.closed ? fresh() : last), fresh) ?? fresh();
  devices.set(app, device);
  return device;
}
