import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Consumer, ROOT } from './consumer.js';
import { install, itWorksFor } from './first-use.js';

const consumer = new Consumer();

/** Commits what git would keep of the working tree. That leaves out dist/, so `prepare` must build it. */
function repositoryOfWorkingTree(): string {
  const repository = join(consumer.scratch, 'repository');
  const git = (...args: string[]): string => consumer.succeed('git', args, repository);
  const listing = consumer.succeed(
    'git',
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    ROOT,
  );
  for (const file of listing.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(repository, file));
  }
  git('init', '--quiet');
  git('add', '--all');
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  git(...author, 'commit', '--quiet', '--no-gpg-sign', '--message', 'The working tree');
  return repository;
}

const skip = !existsSync(join(ROOT, '.git')) && 'needs a git checkout';

describe('the package, installed from a git URL', { skip }, () => {
  before(() => install(consumer, `git+${pathToFileURL(repositoryOfWorkingTree())}`));
  itWorksFor(consumer);
});
