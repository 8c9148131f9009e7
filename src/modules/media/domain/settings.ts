export interface MediaSettings {
  readonly journal: string;
  readonly preserve_all: boolean;
  readonly transcribe_model?: string;
  readonly transcribe_video: boolean;
  readonly describe_tier?: string;
  readonly follow_up: readonly { readonly prompt: string; readonly tier?: string }[];
}
