import * as z from 'zod';
import { type Checked, checkShape, faultAt, type Path, type PlacedFault } from '../core/faults.js';
import { idSchema } from '../core/input.js';
import { isMapping } from '../core/json.js';
import { suggestion } from '../core/suggest.js';

const anyMapping = z.looseObject({});
const anyList = z.array(z.unknown());

/** A value of the policy, with its place and the list that collects its faults. */
export class Member {
  constructor(
    readonly value: unknown,
    readonly at: Path,
    readonly faults: PlacedFault[],
  ) {}

  get absent(): boolean {
    return this.value === undefined || this.value === null;
  }

  /** Records a fault. It returns undefined, so that a caller can write `return member.fail(…)`. */
  fail(code: string, predicate: string): undefined {
    this.faults.push(faultAt(this.at, code, predicate));
    return undefined;
  }

  read<T>(schema: z.ZodType<T>): T | undefined {
    return this.take(checkShape(schema, this.value, this.at));
  }

  /** The value that a check gave, or else nothing, with its faults recorded. */
  take<T>(checked: Checked<T>): T | undefined {
    if (checked.ok) return checked.value;
    for (const fault of checked.faults) this.faults.push(fault);
    return undefined;
  }

  child(step: string | number): Member {
    const { value } = this;
    const holds = typeof value === 'object' && value !== null && Object.hasOwn(value, step);
    return new Member(holds ? Reflect.get(value, step) : undefined, [...this.at, step], this.faults);
  }

  /** The same value with a list of faults of its own, for an entry that is dropped alone. */
  withOwnFaults(): Member {
    return new Member(this.value, this.at, []);
  }

  /** The members of a mapping whose keys the user chose. An empty one has none. */
  entries(): [string, Member][] {
    if (isMapping(this.value)) return Object.keys(this.value).map((name) => [name, this.child(name)]);
    if (!this.absent) this.read(anyMapping);
    return [];
  }

  items(): Member[] {
    return this.absent ? [] : (this.read(anyList) ?? []).map((_, index) => this.child(index));
  }

  /** Checks that this value's key is a valid name. */
  checkName(): void {
    if (idSchema.safeParse(this.at.at(-1)).success) return;
    this.fail(
      'invalid_name',
      'needs a name of 1 to 200 characters, with no control characters and no spaces at its ends.',
    );
  }

  /** Reads a mapping in which every key has a default. One that is absent, or has a fault, gives those. */
  settings<T>(schema: z.ZodType<T>): T {
    return (this.absent ? undefined : this.read(schema)) ?? schema.parse({});
  }

  /** Opens a mapping that must be there. */
  open<Shape extends Fields>(schema: z.ZodObject<Shape, z.core.$strict>): PolicySection<Shape> | undefined {
    if (isMapping(this.value)) return new PolicySection(schema.shape, this);
    this.read(anyMapping);
    return undefined;
  }

  /** Opens a mapping that may be left out. One that is absent or mistyped reads as empty. */
  section<Shape extends Fields>(schema: z.ZodObject<Shape, z.core.$strict>): PolicySection<Shape> {
    const opened = this.absent ? undefined : this.open(schema);
    return opened ?? new PolicySection(schema.shape, new Member({}, this.at, this.faults));
  }
}

type Fields = Readonly<Record<string, z.ZodType>>;

/** A mapping with fixed keys. They are read one by one, so that a fault in one hides none in another. */
export class PolicySection<Shape extends Fields> {
  constructor(
    private readonly shape: Shape,
    private readonly whole: Member,
  ) {
    for (const [key, member] of whole.entries()) {
      if (Object.hasOwn(shape, key)) continue;
      member.fail('unknown_key', `is not a setting.${suggestion(key, Object.keys(shape))}`);
    }
  }

  member(key: keyof Shape & string): Member {
    return this.whole.child(key);
  }

  read<Key extends keyof Shape & string>(key: Key): z.output<Shape[Key]> | undefined {
    const [member, schema] = [this.member(key), this.shape[key] as z.ZodType<z.output<Shape[Key]>>];
    return member.value === undefined && schema.type === 'optional' ? undefined : member.read(schema);
  }
}

export const textSchema = z.string().regex(/\S/, { error: 'must hold something' });

/** CEL, or a plain true or false. */
export const conditionSchema = z.union([z.string(), z.boolean()], {
  error: 'must be true or false, or a CEL expression for it',
});

const PLACEHOLDER = /\$[{(a-z_]|\{\{|\{[\w.-]+\}|<[\w -]+>|%[a-z_]{3,}%/i;

/** Reports `${HOST}`, `{{host}}`, `<host>` and their like, which would be used just as they are written. */
export function reportsPlaceholder(member: Member): boolean {
  if (typeof member.value !== 'string' || !PLACEHOLDER.test(member.value)) return false;
  member.fail(
    'invalid_value',
    'has a placeholder, and nothing in a policy is expanded. Write the value itself.',
  );
  return true;
}
