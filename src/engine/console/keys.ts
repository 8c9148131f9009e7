import type { AccessKey } from '../../modules/access/domain/key.js';
import type { Context } from '../context.js';
import { listPage, type Page } from '../store.js';
import type { Paging } from './scan.js';

/** The latest key of each name, by name. */
export async function keyPage({ store }: Context, paging: Paging): Promise<Page<AccessKey>> {
  const { items, next } = await listPage(store, 'key_pointer', paging);
  const keys = await Promise.all(items.map(({ key }) => store.get('key', key)));
  return { items: keys.filter((key) => key !== undefined), next };
}
