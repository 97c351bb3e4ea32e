// The data that Python sends to the script. Modules name these types in JSDoc with `@import`.
// The file is read by `tsc` only, and is never served.

/** Control values by name, each written as in a link: `{ gamma: "0.5", noise: "none" }`. */
export type Values = Record<string, string>;

/** HTML in which the server has escaped all text that came from a user. */
export type SafeHtml = string;

// Controls: `Control.describe` in margin_lab/model.

interface ControlBase {
  /** The control's name in links. */
  name: string;
  label: string;
  /** The label without its explanation, such as "γ". */
  short: string;
  help: string;
  default: string;
}

/** A control whose value may be typed as a number from `low` to `high`. */
export interface NumericControl extends ControlBase {
  low: number;
  high: number;
  /** Whether only whole numbers are allowed. */
  whole: boolean;
}

/** A slider with equal steps. */
export interface NumberControl extends NumericControl {
  kind: "Number";
  step: number;
}

/** A slider over a list of values, such as a geometric grid of sample sizes. */
export interface GridControl extends NumericControl {
  kind: "GridNumber";
  /** The slider's values, in increasing order. */
  grid: number[];
}

/** A tree's penalty: a number, or "cv" for cross-validation. See `PenaltyStops`. */
export interface PenaltyControl extends NumericControl {
  kind: "TreePenalty";
}

export interface SeedControl extends NumericControl {
  kind: "Seed";
}

export type Option = [value: string, label: string];

/** "Choice" holds one of the options. "Several" holds any of them, joined by commas, or "none". */
export interface OptionsControl extends ControlBase {
  kind: "Choice" | "Several";
  options: Option[];
}

export interface TextControl extends ControlBase {
  kind: "Text";
  /** The greatest number of characters. */
  longest: number;
}

/** A list of noise regions or spline points. Each row holds one number for each of the `parts`. */
export interface RowsControl extends ControlBase {
  kind: "Rows";
  /** What one row is called. */
  noun: string;
  parts: NumberControl[];
  fewest: number;
  most: number;
}

export type Control =
  | NumberControl
  | GridControl
  | PenaltyControl
  | SeedControl
  | OptionsControl
  | TextControl
  | RowsControl;

// Pages and views: margin_lab/frames/specs.py.

export interface Preset {
  name: string;
  values: Values;
}

/** The values through which Play moves a control. None are listed for a tree's penalty. */
export interface Sweep {
  name: string;
  values: string[];
}

export interface ViewSpec {
  key: string;
  title: string;
  /** The controls that are always in sight. */
  main_controls: string[];
  /** The controls under "More settings". */
  more_controls: string[];
  /** Every control that the view's links hold, whether or not it has a widget. */
  link_controls: string[];
  /** For each of those: the choices, and the options of each, under which it applies. */
  when: Record<string, Record<string, string[]>>;
  /** The control that a tap on a hotspot sets. */
  tapped: string | null;
  /** Whether a tap in a comparison changes setting A as well as B. */
  tap_sets_both: boolean;
  /** This view's own defaults, which take precedence over those of the controls. */
  initial_settings: Values;
  presets: Preset[];
  /** Presets that also start the view's study. */
  other_runs: Preset[];
  sweeps: Sweep[];
  /** The number of plots. */
  plots: number;
  /** The number of quick, partial frames that can be asked for before the full one. */
  drafts: number;
  /** Whether the view is a long simulation, which waits for Run. */
  is_study: boolean;
  /** Whether it has Run. Without `is_study`, the simulation adds to a picture that needs none. */
  has_study: boolean;
  /** The controls on which the simulation's results may depend. */
  study_controls: string[];
  /** What Run would do, or "" for the general invitation to press it. */
  run_hint: string;
  /** Whether the plots make sense only together, so that a link cannot pick one. */
  needs_all_plots: boolean;
  /** For a step that is also a view of another page: that page. */
  own_page: { slug: string; title: string } | null;
}

export interface PageSpec {
  /** The page's path, which is empty for the home page. */
  slug: string;
  title: string;
  /** Whether the views are numbered steps, to be taken in order. */
  numbered: boolean;
  views: ViewSpec[];
  controls: Record<string, Control>;
  /** The controls that define the distribution. */
  distribution_controls: string[];
  /** Examples of a typed η. */
  formula_examples: Preset[];
}

/** The parts of a link that say how a view is presented, and do not change what it computes. */
export interface Display {
  /** The controls to show, joined by commas. */
  show?: string;
  /** The one plot to show, counted from 1. */
  picture?: string;
  /** "hide" covers the answer, in the text and on the charts, until it is revealed. */
  answers?: string;
}

// Charts: core/plot and margin_lab/frames/drawing.py.

export type Point = [x: number, y: number];

/** Points along a straight line, each with the level whose set ends there. Levels never fall. */
export type Track = [x: number, y: number, level: number][];

/** A rectangle in a chart's data coordinates. */
export type Box = [x0: number, x1: number, y0: number, y1: number];

/** A part of a chart that has a tooltip, such as a tree's leaf. */
export interface Hotspot {
  box: Box;
  text: string;
  /** Hotspots with equal keys are highlighted together, in all charts of one setting. */
  key?: string | number;
  /** What a tap gives to the view's `tapped` control. */
  value?: string;
  /** Makes the hotspot a labelled button, which the script draws only where a tap works. */
  label?: string;
  /** Where it is, in words, on a drawing whose coordinates mean nothing. */
  place?: string;
}

/** The tooltips of a square grid of m × m cells. */
export interface TooltipGrid {
  /** The m + 1 increasing edges, which both axes share. */
  edges: number[];
  /** A line of the tooltip each. Entry i·m + j is for the cell at i along x and j along y. */
  rows: [label: string, values: (number | string | boolean)[]][];
}

/** What a figure tells the script in `layout.meta`. */
export interface ChartMeta {
  /** On a map: the track of each level that can be dragged, by the name of its control. */
  tracks?: Record<string, Track>;
  /** Set on a map of the square [−1, 1]²: "eta" if it shows η, "rule" if a classifier. */
  map?: "eta" | "rule";
  /** Set on a chart of curves, over which `core.plot.compare` may draw another. */
  curves?: boolean;
  spots?: Hotspot[];
  grid?: TooltipGrid;
  /** On a map without tooltips: its values at the centres of these cells, to be read out. */
  readings?: TooltipGrid;
  /** Set on a chart that is emptied while the answer is hidden. */
  is_covered?: boolean;
}

export interface Axis {
  type?: string;
  title?: { text?: string };
  scaleanchor?: string;
  visible?: boolean;
  tickvals?: number[];
  ticktext?: string[] | null;
}

/** The parts of a Plotly trace from which a chart's description and data table are made. */
export interface Trace {
  type?: string;
  name?: string;
  /** `core.plot.style.tabulated` sets it. */
  meta?: { name?: string; clipped_at?: number | null };
  /** Null leaves a gap. */
  x?: (number | null)[];
  y?: (number | null)[];
  z?: (number | null)[][];
  mode?: string;
  fill?: string;
  orientation?: string;
  text?: string | string[];
  hovertext?: string | string[];
  hoverinfo?: string;
  hovertemplate?: string | null;
  customdata?: unknown[];
  error_x?: { array: number[]; arrayminus?: number[] };
  error_y?: { array: number[]; arrayminus?: number[] };
  colorbar?: { title?: { text?: string } };
}

/** The parts of a Plotly layout that the script reads or sets. It passes the rest on. */
export interface Layout {
  margin: { l: number; r: number; t: number; b: number; autoexpand?: boolean };
  meta?: ChartMeta;
  title?: { text?: string; [other: string]: unknown };
  xaxis?: Axis;
  yaxis?: Axis;
  annotations?: { text?: string; y?: number }[] | null;
  images?: LayoutImage[];
  font?: object;
  legend?: object;
  [other: string]: unknown;
}

export interface Figure {
  data: object[];
  layout: Layout;
}

interface MapAxis {
  tickvals: number[];
  ticktext: string[];
  tickfont: { size: number };
  linecolor: string;
}

export interface LayoutImage {
  source: string;
  xref: "x" | "x domain";
  x: number;
  y: number;
  sizex: number;
  sizey: number;
}

/** A line or markers, or a bar that only serves the legend. Each has only its own style. */
export interface MapTrace {
  type: string;
  mode?: string;
  name: string;
  showlegend?: boolean;
  x: (number | null)[];
  y: (number | null)[];
  fill?: string;
  line: { color: string; width: number; dash: string };
  marker: {
    color: string;
    symbol: string;
    size: number;
    line: { color: string; width: number };
    pattern: { shape: string; fgcolor: string };
  };
}

/** A figure of `square_map` in core/plot/maps.py, with its size and its theme's font. */
export interface MapFigure {
  data: MapTrace[];
  layout: Layout & {
    width: number;
    height: number;
    font: { color: string; family: string };
    title: { text: string; font: { size: number; weight: number }; pad: { t: number } };
    xaxis: MapAxis;
    yaxis: MapAxis;
    images: LayoutImage[];
    legend: { font: { size: number; color: string }; bgcolor: string; indentation: number };
    annotations?: object[];
  };
}

export interface ChartData extends Figure {
  /** Which of the view's plots this is, counted from 1. */
  plot?: number;
  /** What replaces the data and entries of the layout while the answer is hidden. */
  cover?: { data?: object[]; layout: Partial<Layout> };
  /** In a comparison: whether the chart shows setting A alone. */
  kept?: boolean;
  /** In a lesson of format 2: which of its scene's pictures this is, counted from 1. */
  picture?: number;
  /** In a comparison: the plot's title without its numbers. */
  name?: string;
  /** In a comparison: the settings in words, if the chart shows only one of the two. */
  settings?: string[];
}

// Frames: margin_lab/frames and margin_lab/server. A frame is all that is drawn for one link.

/** The penalties at which the pruned tree changes, which depend on the sample. */
export interface PenaltyStops {
  /** In increasing order. */
  values: number[];
  labels: string[];
  /** The index of the tree that is drawn. */
  place: number;
}

export interface StudyStatus {
  state: "idle" | "waiting" | "running" | "stopped" | "finished";
  /** The share that is complete, from 0 to 1. */
  done?: number;
  /** The position in the queue, or 0 outside it. */
  place?: number;
  /** Why the study stopped. */
  note?: string;
}

export interface FrameBase {
  /** The full query, as the server has read it. */
  link?: string;
  /** What the server ignored in the link, and why. */
  notices?: SafeHtml[];
  /** Plain text that says why the settings were refused. The last picture stays on screen. */
  refusal?: string;
}

export interface Frame extends FrameBase {
  /** The page and query that have taken the place of the link's view, which no longer exists. */
  moved_to?: string;
  charts?: ChartData[];
  /** Why the view does not apply to these settings. It replaces the picture. */
  unavailable?: SafeHtml;
  sentence?: SafeHtml;
  formula?: SafeHtml;
  details?: SafeHtml;
  details_title?: string;
  tap_hint?: string;
  /** The settings in words, for a caption. */
  settings?: string[];
  display?: Display;
  stops?: PenaltyStops;
  has_sample?: boolean;
  study?: StudyStatus;
  /** How many of the study's chunks the picture holds. */
  chunks?: number;
}

/** A line of a running study's stream. It holds a picture only if there are new results. */
export type StudyUpdate = Frame & { study: StudyStatus };

// Lessons: margin_lab/frames/lesson_keys.py and course_file.py.

export interface LessonMenu {
  /** The key and title of every lesson. */
  lessons: Option[];
  /** The chapter of each, or "". */
  chapters: string[];
}

export type SceneName = "before" | "after";

export interface Statement {
  title: string;
  html: SafeHtml;
}

/** The controls of a scene. */
export interface LiveScene {
  /** Its one view has only the keys that `Settings` reads, and `drafts`. */
  spec: PageSpec;
  /** Those that have a widget. */
  shown: string[];
  /** Those and the ones that their handles set. */
  movable: string[];
  stops: PenaltyStops | null;
}

/** A scene at the student's settings. */
export interface SceneFrame extends FrameBase {
  html?: SafeHtml;
  charts?: ChartData[];
  lab?: string;
  /** Only the lesson's last scene has them. */
  statements?: Statement[];
  stops?: PenaltyStops;
}

/** An exercise with one set of numbers. */
export interface Variant extends FrameBase {
  question?: SafeHtml;
  solution?: SafeHtml;
  answer?: number;
  written_answer?: SafeHtml;
  /** The greatest distance of a right answer, and the same in words, such as "2%". */
  tolerance?: number;
  within?: string;
  /** Its view, as a link relative to the root, and whether the question needs that. */
  lab?: string;
  uses_lab?: boolean;
}

/** A lesson without a question has no `question`, `choices`, `answer`, `explanation` or `after`. */
export interface LessonFrame extends FrameBase, Partial<LessonMenu> {
  text?: SafeHtml;
  question?: SafeHtml;
  explanation?: SafeHtml;
  choices?: string[];
  /** The index of the right choice. */
  answer?: number;
  source?: string;
  /** The glossary's entry for each term in the text. */
  terms?: Record<string, SafeHtml>;
  /** The charts before and after the question is answered. */
  before?: ChartData[];
  after?: ChartData[];
  /** The lesson's last setting, as a link relative to the root. */
  lab?: string;
  /** Format 1 has none of the keys from here on. */
  format?: number;
  source_html?: SafeHtml;
  statements?: Statement[];
  /** Their titles. */
  exercises?: string[];
  live?: Partial<Record<SceneName, LiveScene>>;
}

// Lectures: margin_lab/lessons/lecture.py and margin_lab/frames/lecture_steps.py.

/** A part of a lecture's link. */
export type Field = [name: string, value: string];

/** A step as it is written. All its texts are plain text. */
export interface Step {
  link: string;
  title: string;
  question: string;
  choices: string[];
  /** The index of the right choice, if one is right. */
  answer: number | null;
  /** The fields that could not be read. They stay in the link. */
  unused: Field[];
}

export interface FollowedStep {
  step: Step;
  notices: SafeHtml;
  /** Where the step leads, or null if its link cannot be used. The query has every value. */
  target: { page: string; query: string; title: string; hides_answer: boolean } | null;
  /** In an exported file, what the step's page is started with. */
  options?: Omit<ExportedViewOptions, "mode"> | Omit<ExportedLessonsOptions, "mode">;
}

export interface LectureHeading {
  title: string;
  unused: Field[];
}

export interface LectureSpec extends LectureHeading {
  /** That of a shipped lecture, whose link holds nothing else. Otherwise it is empty. */
  name: string;
  notices: SafeHtml;
  steps: FollowedStep[];
  /** On the stage, the pages that the steps lead to, by name. That of the lessons has no spec. */
  pages?: Record<string, { spec?: PageSpec }>;
}

/** What a lecture gives to the page of one step. */
export interface StepHost {
  title: string;
  query: string;
  /** The full frame of the query, if it was loaded ahead. */
  frame?: Frame & LessonFrame;
  /** Whether the answer is hidden at first. Later the lecture calls the page's `coverAnswer`. */
  isCovered: boolean;
  /** The user has revealed the answer on the page itself, or hidden it again. */
  onCover(isCovered: boolean): void;
  /** The user has changed the settings. */
  onChange(query: string): void;
  /** A lesson has arrived, with its own question. */
  onQuestion(question: Omit<Question, "id"> | null): void;
}

/** A question on which the class can vote. */
export interface Question {
  /** The same after a reload, and another once the question is edited. It holds no answer. */
  id: string;
  text: string;
  /** A lesson's question with its formatting. */
  html?: SafeHtml;
  choices: string[];
  /** The index of the right choice, if one is right. */
  answer: number | null;
  /** The live picture, relative to the root. It shows the answer. */
  link: string;
}

// What the script is started with: margin_lab/frames/documents.py and margin_lab/shell.

/** The names of the served files, relative to stage/assets/. */
export interface Assets {
  plotly: string;
  style: string;
  /** JSON with every module's source by its name, each after those that it imports. */
  modules: string;
}

export interface ServedOptions {
  /** The server's base path, relative to the page. */
  root: string;
  assets: Assets;
}

export interface LabOptions extends ServedOptions {
  kind?: undefined;
  mode: "lab" | "stage";
  spec: PageSpec;
  /** Whether the Streamlit page has a title of its own above the views. */
  lead?: boolean;
}

export interface StaticFrameOptions extends ServedOptions {
  kind?: undefined;
  mode: "static";
  /** A `TablePage` as JSON. */
  page: string;
  /** Added by the loader. It hands an event, as JSON, to Streamlit. */
  send?: (event: string) => void;
}

/** Choices about a table, by name. Null restores a default. */
export type TableChanges = Record<string, unknown>;

/** See `Note` in core/data/notes.py. */
export interface TableNote {
  text: string;
  undo: string;
  changes: TableChanges;
}

/** See margin_lab/uploads/menus.py. */
export interface TableMenu {
  name: string;
  label: string;
  options: [string, unknown][];
  value: unknown;
  most: number;
}

/** See margin_lab/uploads/preview.py. */
export interface TablePreviewData {
  rows: { number: number; role: string; cells: string[] }[];
  skipped: number[];
  columns: { name: string; type: string }[];
  types: string[];
}

/** See margin_lab/uploads/page.py. */
export interface TablePage {
  title: string;
  views: [string, string][];
  view: string;
  source: string;
  last_event: number;
  link: string;
  menus: TableMenu[];
  buttons: TableNote[];
  message: string;
  warnings: TableNote[];
  output?: { frame: Frame; script: string; csv: string } | null;
  reading?: {
    description: string;
    label: string | null;
    menus: TableMenu[];
    preview: TablePreviewData | null;
    notes: TableNote[];
    classes: string[][];
  };
}

export interface ExportedSlider {
  name: string;
  label: string;
  values: string[];
  /** The index of the value on which the file opens. */
  place: number;
  /** How many values the slider has in the lab. */
  of: number;
}

export interface ExportedFrames {
  sliders: ExportedSlider[];
  /** A packed frame for each combination of slider values. The last slider varies fastest. */
  frames: string[];
}

export interface ExportedViewOptions extends ExportedFrames {
  kind?: undefined;
  mode: "file";
  title: string;
  view: ViewSpec;
  display: Display;
  /** The link from which the file was made. */
  source: string;
}

export interface ExportedLessonParts extends Partial<Record<SceneName, ExportedFrames>> {
  /** For each exercise, a packed `{ variants: Variant[] }`. */
  variants?: string[];
}

export interface ExportedLessonsOptions extends LessonMenu {
  kind: "lessons";
  mode: "file";
  /** A packed `LessonFrame` for each lesson, and the rest of it. */
  frames: string[];
  parts: ExportedLessonParts[];
  glossary?: SafeHtml;
}

export type LessonsOptions =
  (ServedOptions & { kind: "lessons"; mode: "lab" | "stage" }) | ExportedLessonsOptions;

export type LectureOptions =
  | (ServedOptions & { kind: "lecture"; mode: "stage" })
  | { kind: "lecture"; mode: "file"; lecture: LectureSpec };

export type Options =
  | LabOptions
  | StaticFrameOptions
  | ExportedViewOptions
  | LessonsOptions
  | LectureOptions
  | (ServedOptions & { kind: "glossary"; mode: "lab" });

/** What `mount` returns. */
export interface Page {
  /** Takes the options of a later run of the Streamlit page. */
  update?(options: StaticFrameOptions): void;
  /** Releases listeners, timers and requests. */
  close(): void;
}

// The browser.

/** What widgets and handles need of the page, or the lesson's scene, that owns the settings. */
export type SettingsOwner = Pick<
  import("./pages/lab.js").Lab,
  | "settings"
  | "handles"
  | "handledControls"
  | "penaltyStops"
  | "selectedRow"
  | "editedRows"
  | "change"
  | "selectRow"
>;

/** The element that a selector such as "button.ml-chip" describes. */
export type ElementOf<Selector extends string> = Selector extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : HTMLElementTagNameMap[Selector & keyof HTMLElementTagNameMap];

/** An element's properties, and attributes with a hyphen in their names, such as "aria-label". */
export type Properties<E> = Partial<E> & { [name: `${string}-${string}`]: string | boolean };

declare global {
  /** The calls of plotly.js that the script uses. It is a classic script, which sets this name. */
  const Plotly: {
    react(node: HTMLElement, data: object[], layout: Layout, config: object): Promise<unknown>;
    purge(node: HTMLElement): void;
    toImage(
      figure: Figure,
      options: { format: "svg"; width: number; height: number; imageDataOnly: true },
    ): Promise<string>;
  };
}
