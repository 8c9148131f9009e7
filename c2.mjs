export default {requireModule:['/tmp/loop/reg.cjs'], require:['steps/**/*.ts'], worldParameters:{store:'memory'}}
