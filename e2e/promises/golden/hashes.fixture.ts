// The rows of each message in messages.fixture.ts, as format version 1 stored them. No command writes this file.

export const HASHES = {
  cloudevents: {
    'in the catalogue': [
      {
        id: 'd1e09066-6562-8c50-aba2-1a1f34c5579c',
        fingerprint: '62f2bed9ae3757e87de083aad308bf6a',
        leaf: '5aa174dcbd92b5bac9928d22f0b5faba76cce23f5751a370b64c889c9ce374a0',
      },
    ],
    'with odd values and secrets': [
      {
        id: 'ac14b053-2d60-86fd-ab74-bca595dddcce',
        fingerprint: '318f156f3c5ab0a22d0b9e738afb23ad',
        leaf: '700a3d5d0c1a9d134007d46cd5bb1c129bdfda939c17810af768d2b1702d1ac9',
      },
    ],
    'in a batch, with base64': [
      {
        id: 'a6d6c1a8-082a-8f1c-8922-cad27030b0d7',
        fingerprint: 'c93e26f00fb56d43fca5a3b3d3fc16be',
        leaf: '3d5f844ba1d8336e9a6ade65087f92389edf78110592bc08008fb30fde98b4b4',
      },
      {
        id: '61ff5907-2969-809a-a4e5-4fe0aef5bcc3',
        fingerprint: 'bf9b1a20d74b0d537bb526d3a0341711',
        leaf: 'e13b8c6bfe18f0308f9130bdf30e27d2fc5c0507bd2a6020fef8ecd673a2792c',
      },
    ],
    "in binary mode, at the broker's time": [
      {
        id: 'f6b0e020-8fff-8c1e-bb21-e6994902c224',
        fingerprint: '3c3f91768f7c89b6a14c43d6f17abbc5',
        leaf: '9d0fb2c1ee05ba4fd223fd7d3e7be9a43044ba10ae6f82f3b289a8695f53ab53',
      },
    ],
  },
  'entity-audited': {
    'in an envelope': [
      {
        id: '5c410df5-470b-821e-b63b-a7909954e3e5',
        fingerprint: '6ded96300b83cda93abd952c337eedba',
        leaf: '737153d8663e77355d08e7e2c9620bd87b78f985e6830c44d14662405630e64d',
      },
    ],
    'with no envelope': [
      {
        id: '244070da-d107-8cdd-b711-e8e6a6aa14e1',
        fingerprint: '23b85917de1105f67da5500e5b022819',
        leaf: '9bc0ea13b303331f5124028da40c781457d49c7a0595876d0e853b06a2ee998b',
      },
    ],
    'with no envelope, and every kind of key': [
      {
        id: 'a071b62f-5a5d-8814-9361-2b0821838e6b',
        fingerprint: 'b44445e16c6f4cd2c77ef4cfaadd704d',
        leaf: '0a77e7d575c2ff9b447a6acdcf817b6d3d55fb91ec96f700ad4a5628b0b331f5',
      },
    ],
    'in an envelope with no id': [
      {
        id: '2fb2ed04-b57c-875e-8c88-533403899bff',
        fingerprint: 'ff149e4e859787b5320f2ce52c5eae27',
        leaf: '6ac1219491a16b401e3968cde0223d22b229d89236d270b9f3c83a26d20e2998',
      },
    ],
  },
  audi: {
    'in bulk, with an entity twice': [
      {
        id: '3d489a8b-915d-8913-9425-4f36fd46c824',
        fingerprint: 'affdc0e774ff581cfcb043e9f5871dec',
        leaf: '31f8113c191a66c8754c616859ac9e63e7495574f6617f3f6fac24c257eda474',
      },
      {
        id: '7a826186-1db8-8d52-a818-050886e65620',
        fingerprint: 'b798548ce2066ac91b92c536f85ecae8',
        leaf: '647b76eee8ec6c2b6916746475e469da1a671006a3f7c368904427b26e20524e',
      },
    ],
    'in bulk, with a large payload': [
      {
        id: '96b90f79-41c7-8a8d-9e0c-c7b1d0e51397',
        fingerprint: 'a8ccf7b3ae4945e9979689add29cbe73',
        leaf: '030c4a64c0a7b1adb212385ae8cbde0d86983a2179c767dab4b710336fc2ce15',
      },
      {
        id: '3b808e8e-f503-8231-b4a9-1e76052d8724',
        fingerprint: '2cda5a20834f0f4d22119853eb061053',
        leaf: '95a805ce55ad8d4caf10806a8d932d97d6c07229c370938e65a10c7f44853edd',
      },
    ],
    'of schema version 1': [
      {
        id: 'fd085dc8-2744-88e7-9d9e-c23d576171db',
        fingerprint: '0c49c060ff95cbd454b589981265df01',
        leaf: '84511f6f1af8b221c343dd159e55d63f7417a72e56caf4cdbbedf146a36a14da',
      },
    ],
  },
  native: {
    'with nothing but what is required': [
      {
        id: '1a1784ae-3d8f-88cf-8bbf-488629dc0bc9',
        fingerprint: '947acc31ca6d215c018d10686b87343b',
        leaf: 'a18751d6ce1827f91ebc2f52e19557d4959a896a11d1a48479b6d7f4dc63a1de',
      },
    ],
    'with every fact': [
      {
        id: '8dc09074-ab49-8815-9975-7206e9e7e843',
        fingerprint: '1ba2bcaac2c118f710d442586ef3aae7',
        leaf: '620a14f0a071c11294346d73eecd9a1c754cba123dfb13befbc41014f57c37f1',
      },
    ],
    'in bulk': [
      {
        id: '409f0c50-4c4b-81dc-8b97-87c539f08cb4',
        fingerprint: 'a3951a99af6c3c8350879bc95fcbd03b',
        leaf: '7eda8bfb79230568cec22ba0ac89aac053c62435cb7b255c28fcd8fccad256d6',
      },
      {
        id: 'fd8cce09-6696-87c8-bbfe-91038ebe7682',
        fingerprint: 'f410b308915dca8541f9f7ab4bf5c46c',
        leaf: '58ad422d71446dd3653ed2ad30dd04c73c0490ebf7145dcb56bb6c7c121d5a1c',
      },
    ],
    'with a large payload': [
      {
        id: '24585ea2-2114-824f-ba35-a7638844d090',
        fingerprint: '8684de8a0dcc00e2cc96d1eed849473d',
        leaf: '1c5d0009b8f7058d9ee0cfb2a457e1ec39ffde698531c10f9f047185754f13d6',
      },
    ],
  },
};
