import { createRequire } from 'node:module';

// The package's own types leave out ArUco, so the little that is used is declared here.
export interface Owned {
  /** Frees WebAssembly memory, which the garbage collector does not. */
  delete(): void;
}

export interface Mat extends Owned {
  readonly data: Uint8Array;
  readonly data32S: Int32Array;
  readonly data32F: Float32Array;
}

interface MatVector extends Owned {
  get(index: number): Mat;
}

export interface OpenCv {
  readonly CV_8UC3: number;
  readonly COLOR_RGB2GRAY: number;
  readonly BORDER_CONSTANT: number;
  readonly DICT_4X4_50: number;
  readonly Mat: new (...shape: [] | [rows: number, columns: number, type: number]) => Mat;
  readonly MatVector: new () => MatVector;
  readonly aruco_DetectorParameters: new () => Owned & { minMarkerPerimeterRate: number };
  readonly aruco_RefineParameters: new (distance: number, correction: number, allOrders: boolean) => Owned;
  readonly aruco_ArucoDetector: new (
    dictionary: Owned,
    parameters: Owned,
    refinement: Owned,
  ) => Owned & { detectMarkers(image: Mat, corners: MatVector, ids: Mat): void };
  getPredefinedDictionary(name: number): Owned;
  cvtColor(from: Mat, to: Mat, conversion: number): void;
  copyMakeBorder(from: Mat, to: Mat, ...sidesTypeAndColour: (number | number[])[]): void;
}

type Starting = OpenCv & { then(ready: () => void): void; onAbort?: (cause: unknown) => void };

/** OpenCV's loader adds handlers that would take over the whole process's uncaught errors. */
function requireWithoutHandlers(): Starting {
  const emitter: NodeJS.EventEmitter = process;
  const events = ['uncaughtException', 'unhandledRejection'];
  const before = new Set(events.flatMap((event) => emitter.listeners(event)));
  try {
    return createRequire(import.meta.url)('@techstark/opencv-js') as Starting;
  } finally {
    for (const event of events) {
      const added = emitter.listeners(event).filter((listener) => !before.has(listener));
      for (const listener of added) emitter.off(event, listener as () => void);
    }
  }
}

/** Wrapped, because the module has a `then` that gives itself: awaiting it would never end. */
export function loadOpenCv(): Promise<{ cv: OpenCv }> {
  return new Promise((resolve, reject) => {
    const cv = requireWithoutHandlers();
    cv.onAbort = reject;
    cv.then(() => resolve({ cv }));
  });
}
