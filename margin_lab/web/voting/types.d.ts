// What passes between a room and the browsers in it. See margin_lab/voting/sockets.py.

/** The choice, and how many times the phone has chosen in this vote. */
export type Ballot = [choice: number, sequence: number];

/** By each voter's pseudonym. */
export type Ballots = Record<string, Ballot>;

/** One vote on one question: `RoundState` in margin_lab/voting/messages.py. */
export interface RoundState {
  id: string;
  question: { text: string; html: string; choices: string[] };
  is_open: boolean;
  solution: { answer: number | null; link: string } | null;
}

/** The last message of a connection that the server ends. */
export interface Dismissal {
  error: string;
  is_final: boolean;
}

export interface PhoneView {
  has_lecturer: boolean;
  round: RoundState | null;
  /** The one that is counted for this phone. */
  ballot: Ballot | null;
  refusal?: string;
}

export interface LecturerView {
  server: string;
  phones: number;
  /** The newest two, each with the ballots that have not been sent before. */
  rounds: { id: string; is_open: boolean; ballots: Ballots }[];
}

/** A round as the lecturer's browser keeps it. */
export interface Round {
  state: RoundState;
  /** The `id` of the page's `Question`. */
  questionId: string;
  counts: number[];
  /** Null once no more can arrive. */
  ballots: Ballots | null;
  /** Whether a server has accepted its question. */
  isAccepted: boolean;
  isTallyShown: boolean;
  /** Null for a poll, and until the reveal. */
  answer: number | null;
}

/** All that is needed to open a room again on any server. Phones follow its last round. */
export interface RoomRecord {
  key: string;
  code: string;
  /** In milliseconds since 1970. */
  lastUsed: number;
  rounds: Round[];
}
